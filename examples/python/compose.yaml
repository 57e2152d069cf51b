# All of Turnwire, and your strategy beside it. TURNWIRE_PARCHEESI_STRATEGY=mine:6000 makes it play.
# Run `docker compose stop gateway` before `down`, so that its last games keep your strategy.

include:
  - ${CLONE:-../..}/docker-compose.yml

services:
  mine:
    build: .
    command: [parcheesi.py, "0.0.0.0:6000"]
    init: true
    restart: unless-stopped
