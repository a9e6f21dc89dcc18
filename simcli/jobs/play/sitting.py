"""All the matches that one `battlesim play` holds, and what must be put away after them."""

from collections.abc import Iterator

from simcli.base.errors import blaming
from simcli.game.notation import Layout
from simcli.jobs.play.logfile import LogFile, check_writable, log_text
from simcli.jobs.play.match import Match
from simcli.jobs.play.opponent import Opponent
from simcli.settings.play import PlayRequest


class Sitting:
    def __init__(self, request: PlayRequest) -> None:
        """Starts no bot, and raises if the log could not be kept."""
        if request.save:
            with blaming("--save"):
                check_writable(request.save, request.overwrite)
        self.request = request  # of the latest match
        self.matches: list[tuple[Match, LogFile | None]] = []
        self._opponent = Opponent()

    def prepare(self) -> None:
        """Comes before each match, while its fleet is placed."""
        if self.matches:
            self.request = self.request.rematch()
        self._opponent.prepare(self.request)

    def begin(self, layout: Layout) -> tuple[Match, Opponent, LogFile | None]:
        request = self.request
        match = Match(request, layout)
        overwrite = request.overwrite and not self.matches
        file = LogFile(match, request.save, overwrite) if request.save else None
        self.matches.append((match, file))
        return match, self._opponent, file

    def close(self) -> None:
        self._opponent.close()

    @property
    def problem(self) -> str | None:
        """Why a log is not in its file."""
        return next((file.problem for _, file in self.matches if file and file.problem), None)

    @property
    def faulted(self) -> bool:
        return any(match.fault for match, _ in self.matches)

    def summary(self) -> Iterator[str]:
        """It holds any log that could not be saved."""
        for match, file in self.matches:
            yield f"Seed {match.request.seed}: {match.outcome}"
            if file:
                yield log_text(match) if file.problem else f"The log is in {file.path}"
        if self.request.save and not self.matches:
            yield "No game was begun, so there is no log."
