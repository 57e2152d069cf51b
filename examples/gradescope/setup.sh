#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the autograder's image.
set -euo pipefail

# Install each language that students may use, such as default-jdk-headless, nodejs or racket.
if [[ ! -x /usr/bin/python3 ]]; then
  apt-get update
  apt-get install -y python3
fi

# The binary from the release archive, which you have zipped with these two files.
install -m 755 /autograder/source/turnwire /usr/local/bin/turnwire

# Everyone plays the same dice and openings, which follow from this secret.
(umask 077 && od -An -N8 -tu8 /dev/urandom | tr -d ' ' >/autograder/source/seed)
