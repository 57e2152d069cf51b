# Each game's strategy is two services under one name: GAME can be scaled, and GAME-direct is one
# more replica, which publishes its port for grpcurl. docs/operators.md lists the variables.

x-build: &build
  context: .
  target: server

x-service: &service
  build: *build
  depends_on: [image]
  restart: unless-stopped
  # Longer than --drain-time.
  stop_grace_period: 40s
  read_only: true

x-settings: &settings
  TURNWIRE_LOG_FORMAT:
  TURNWIRE_LOG_LEVEL:
  TURNWIRE_CONFIG: /config/strategy.config

x-times: &times
  TURNWIRE_MOVE_TIME:
  TURNWIRE_PARCHEESI_MOVE_TIME:
  TURNWIRE_SANTORINI_MOVE_TIME:
  TURNWIRE_TABLUT_MOVE_TIME:

# The folder, since mounting a strategy.config that is not there would make a folder of that name.
x-config: &config .:/config:ro

x-health: &health
  test: [CMD, /turnwire, health, "127.0.0.1:9090"]
  interval: 5s
  timeout: 3s

services:
  # Never runs. The others wait for its build, so a builder with no BuildKit compiles once, not eight times.
  image:
    build: *build
    scale: 0

  # Runs only when asked, as in `docker compose run --rm commands match ...`. It has a shell and
  # the usual languages, and works in this folder.
  commands:
    profiles: [commands]
    build: {context: ., target: entrants}
    init: true
    volumes: ["${TURNWIRE_FOLDER:-.}:/work"]
    extra_hosts: ["host.docker.internal:host-gateway"]
    # It becomes the folder's owner, so that it can write there and what it writes is yours.
    user: root
    entrypoint:
      - sh
      - -c
      - exec setpriv --reuid=$$(stat -c %u .) --regid=$$(stat -c %g .) --clear-groups turnwire "$$@"
      - turnwire
    command: [help]

  gateway:
    <<: *service
    command: [gateway]
    # So `down` stops it first, and the games that are draining keep their strategies.
    depends_on:
      [image, parcheesi, parcheesi-direct, santorini, santorini-direct, tablut, tablut-direct]
    healthcheck: *health
    volumes: [*config]
    extra_hosts: ["host.docker.internal:host-gateway"]
    ports:
      # A table that takes the players' port moves the gateway to 18000 or 18001.
      - "${TURNWIRE_PUBLISH:-127.0.0.1}:${TURNWIRE_PARCHEESI_PORT:-${TURNWIRE_PARCHEESI_PLAYERS_PORT:+1}8000}:8000"
      - "${TURNWIRE_PUBLISH:-127.0.0.1}:${TURNWIRE_SANTORINI_PORT:-${TURNWIRE_SANTORINI_PLAYERS_PORT:+1}8001}:8001"
      - "${TURNWIRE_PUBLISH:-127.0.0.1}:${TURNWIRE_METRICS_PORT:-9090}:9090"
    environment:
      <<: [*settings, *times]
      TURNWIRE_PARCHEESI_STRATEGY: ${TURNWIRE_PARCHEESI_STRATEGY:-parcheesi:50051}
      TURNWIRE_SANTORINI_STRATEGY: ${TURNWIRE_SANTORINI_STRATEGY:-santorini:50052}
      TURNWIRE_TABLUT_STRATEGY: ${TURNWIRE_TABLUT_STRATEGY:-tablut:50053}
      TURNWIRE_PARCHEESI_SERVER:
      TURNWIRE_SANTORINI_SERVER:
      TURNWIRE_TABLUT_SERVER:
      TURNWIRE_TABLUT_ROLE:
      TURNWIRE_TABLUT_TIME_LIMIT:
      TURNWIRE_DEADLINE:
      TURNWIRE_NO_FALLBACK:
      TURNWIRE_MAX_CONNECTIONS:
      TURNWIRE_MAX_MESSAGE:
      TURNWIRE_MESSAGE_TIME:
      TURNWIRE_IDLE_TIME:
      TURNWIRE_WRITE_TIME:
      TURNWIRE_WORKERS:
      TURNWIRE_XML:

  parcheesi: &parcheesi
    <<: *service
    command: [strategy, parcheesi]
    healthcheck:
      <<: *health
      test: [CMD, /turnwire, health, "127.0.0.1:50051"]
    volumes: [*config]
    environment:
      <<: *settings
      TURNWIRE_ENGINE: ${TURNWIRE_PARCHEESI_ENGINE:-}
      TURNWIRE_THREADS:
      TURNWIRE_NAME:

  parcheesi-direct:
    <<: *parcheesi
    ports: ["${TURNWIRE_PUBLISH:-127.0.0.1}:${TURNWIRE_PARCHEESI_GRPC_PORT:-50051}:50051"]
    networks:
      default:
        aliases: [parcheesi]

  santorini: &santorini
    <<: *service
    command: [strategy, santorini]
    healthcheck:
      <<: *health
      test: [CMD, /turnwire, health, "127.0.0.1:50052"]
    volumes: [*config]
    environment:
      <<: *settings
      TURNWIRE_ENGINE: ${TURNWIRE_SANTORINI_ENGINE:-}
      TURNWIRE_THREADS:
      TURNWIRE_NAME:

  santorini-direct:
    <<: *santorini
    ports: ["${TURNWIRE_PUBLISH:-127.0.0.1}:${TURNWIRE_SANTORINI_GRPC_PORT:-50052}:50052"]
    networks:
      default:
        aliases: [santorini]

  tablut: &tablut
    <<: *service
    command: [strategy, tablut]
    healthcheck:
      <<: *health
      test: [CMD, /turnwire, health, "127.0.0.1:50053"]
    volumes: [*config]
    environment:
      <<: *settings
      TURNWIRE_ENGINE: ${TURNWIRE_TABLUT_ENGINE:-}
      TURNWIRE_THREADS:
      TURNWIRE_NAME:

  tablut-direct:
    <<: *tablut
    ports: ["${TURNWIRE_PUBLISH:-127.0.0.1}:${TURNWIRE_TABLUT_GRPC_PORT:-50053}:50053"]
    networks:
      default:
        aliases: [tablut]

  arena:
    <<: *service
    command: [arena, --metrics-listen, "9090", --watch, "gateway:50050"]
    healthcheck: *health
    volumes: [*config, "store:/store"]
    ports:
      - "${TURNWIRE_PUBLISH:-127.0.0.1}:${TURNWIRE_WEB_PORT:-8080}:8080"
      - "${TURNWIRE_PUBLISH:-127.0.0.1}:${TURNWIRE_PARCHEESI_PLAYERS_PORT:-${TURNWIRE_PARCHEESI_TABLE_PORT:-8100}}:8100"
      - "${TURNWIRE_PUBLISH:-127.0.0.1}:${TURNWIRE_SANTORINI_PLAYERS_PORT:-${TURNWIRE_SANTORINI_TABLE_PORT:-8101}}:8101"
      - "${TURNWIRE_PUBLISH:-127.0.0.1}:${TURNWIRE_TABLUT_WHITE_TABLE_PORT:-8102}:8102"
      - "${TURNWIRE_PUBLISH:-127.0.0.1}:${TURNWIRE_TABLUT_BLACK_TABLE_PORT:-8103}:8103"
    environment:
      <<: [*settings, *times]
      TURNWIRE_PARCHEESI_ENGINE:
      TURNWIRE_SANTORINI_ENGINE:
      TURNWIRE_TABLUT_ENGINE:
      TURNWIRE_PARCHEESI_STRATEGY:
      TURNWIRE_SANTORINI_STRATEGY:
      TURNWIRE_TABLUT_STRATEGY:
      TURNWIRE_GUESTS:
      TURNWIRE_GUEST_WAIT:
      TURNWIRE_REPLY_LIMIT:
      TURNWIRE_WEB_HOSTS:
      TURNWIRE_XML:

volumes:
  store:
