"""Results as pictures. Importing anything here loads matplotlib."""
