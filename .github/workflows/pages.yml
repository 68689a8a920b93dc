# Publishes the web app. In the repository's settings, set Pages' source to GitHub Actions.
name: Web app
on:
  push:
    branches: [main]
  workflow_dispatch:
permissions:
  contents: read
concurrency:
  group: pages
  cancel-in-progress: true
jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - id: site
        uses: actions/configure-pages@v5
      # The run's summary then has the app's link and QR code, as lines for the README.
      - run: python scripts/build_app.py build/app --url "$APP_URL" >> "$GITHUB_STEP_SUMMARY"
        env:
          APP_URL: ${{ steps.site.outputs.base_url }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: build/app
  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v5
