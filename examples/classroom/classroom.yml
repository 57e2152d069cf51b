# Save this as .github/workflows/classroom.yml in the assignment's template repository.
# Set the organization's variable TURNWIRE_URL to the address of your copy of the release archive
# for x86-64 Linux.
name: Autograding Tests

on: [push, repository_dispatch]

permissions:
  actions: read
  checks: write
  contents: read

jobs:
  run-autograding-tests:
    if: github.actor != 'github-classroom[bot]'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4

      - name: Install Turnwire
        env:
          TURNWIRE_URL: ${{ vars.TURNWIRE_URL }}
        run: |
          mkdir "$RUNNER_TEMP/turnwire"
          curl --fail --location "$TURNWIRE_URL" | tar -xz --strip-components 1 -C "$RUNNER_TEMP/turnwire"
          echo "$RUNNER_TEMP/turnwire" >> "$GITHUB_PATH"

      - name: Grade
        id: grade
        run: |
          turnwire grade santorini . --player 'python3 player.py {port}' --reply-limit 5s \
            --out "$RUNNER_TEMP/marks" --gradescope "$RUNNER_TEMP/results.json"
          # The reporter takes its own form of JSON, in Base64.
          result=$(jq --raw-output '
            def status: if .score >= .max_score then "pass" else "fail" end;
            {score, max_score: ([.tests[].max_score] | add), tests}
            | {version: 1, status: status, max_score,
               tests: [.tests[] | {name, status: status, score, message: .output[:500]}]}
            | @base64' "$RUNNER_TEMP/results.json")
          echo "result=$result" >> "$GITHUB_OUTPUT"

      - name: Keep the feedback
        uses: actions/upload-artifact@v4
        with:
          name: feedback
          path: ${{ runner.temp }}/marks/feedback

      - name: Report the points
        uses: classroom-resources/autograding-grading-reporter@v1
        env:
          GRADE_RESULTS: ${{ steps.grade.outputs.result }}
        with:
          runners: grade
