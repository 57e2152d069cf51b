#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the autograder's image.
set -euo pipefail

# Install each language that students may use, such as default-jdk-headless, nodejs or racket.
if [[ ! -x /usr/bin/python3 ]]; then
  apt-get update
  apt-get install -y python3
fi

# The command from the release archive for x86-64 Linux, which you have zipped with these two files.
# It needs the base image Ubuntu 22.04 or a later one.
install -m 755 /autograder/source/turnwire /usr/local/bin/turnwire

# Everyone plays the same dice and openings, which follow from this secret.
(umask 077 && od -An -N8 -tu8 /dev/urandom | tr -d ' ' >/autograder/source/seed)
