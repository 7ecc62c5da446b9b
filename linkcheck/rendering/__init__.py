"""Reading pages in Chromium. Imported only when `render` is on."""
