"""The Textual app of `battlesim play`. The state of a match is in simcli.jobs.play."""
