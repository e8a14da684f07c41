"""The admin site, and the pages that everything `Shared` has."""
