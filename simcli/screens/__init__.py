"""The Textual app of `battlesim play`. The rules and the state of a match are in simcli.play."""
