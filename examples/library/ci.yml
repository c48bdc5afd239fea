# Copy to .github/workflows/tools.yml. It expects toolhoist and @playwright/test among the devDependencies.
name: Tools
on: [push, pull_request]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    env:
      TOOLHOIST_CACHE: ${{ github.workspace }}/.cache/toolhoist
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 22, cache: npm }
      - uses: actions/cache@v4
        with:
          path: .cache/toolhoist
          key: toolhoist-${{ hashFiles('package-lock.json') }}
      - run: npm ci
      - run: npx toolhoist check --plugin library --blueprint blueprint.json --map tools.json --html reports/tour.html
      - run: npx toolhoist check scenario.json --plugin library --blueprint blueprint.json --junit reports/scenario.xml
      - run: npx playwright test
      - uses: actions/upload-artifact@v4
        if: failure()
        with: { name: reports, path: reports }
