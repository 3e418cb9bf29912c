"""The console's pages and exports, timed on a made-up log."""
