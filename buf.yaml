version: v2
modules:
  - path: proto
lint:
  use:
    - STANDARD
  # The released names break these two rules, and a released name never changes.
  except:
    - ENUM_VALUE_PREFIX
    - SERVICE_SUFFIX
