"""The views of the Step through page."""
