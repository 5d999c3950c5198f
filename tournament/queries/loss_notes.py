"""What readers should know about a loss, on one tournament's questions."""

from typing import Any

from scoring.models import Loss
from scoring.verdicts import stored_findings
from tournament.models import Tournament
from tournament.queries.caching import once


def loss_notes(tournament: Tournament, loss: Loss) -> dict[str, Any]:
    """What `loss_notes.html` has to say about the loss on this tournament's questions."""
    counts = once(("outcome counts", tournament.board.version), tournament.outcome_counts)
    findings = stored_findings(loss.function)
    used = [findings[count] for count in counts or {loss.outcome_count} if count in findings]
    return {
        "loss": loss,
        "not_strict": any(finding.verdict == "proper" for finding in used),
        "has_several_outcomes": max(counts, default=2) > 2,
    }
