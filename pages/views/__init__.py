"""What each screen draws, a folder to a screen."""
