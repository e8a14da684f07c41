"""The participant's pages. A study has one address, which always shows the step that the server has them at."""
