"""The console commands: argument handling and printing only."""
