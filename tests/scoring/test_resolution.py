import pytest

from scoring import resolution
from scoring.models import Board, Loss, StoredScores
from scoring.resolution import Result
from tests.scoring.test_standings import column, question


@pytest.fixture
def board(db):
    return Board.objects.create(loss=Loss.objects.get(name="brier"))


def means(board):
    return column(resolution.load_standings(board.pk), "mean")


def test_resolving_stores_new_standings_under_a_new_version(board):
    resolution.resolve(board, [Result(1, scores=question({7: 0.04}))])
    version = board.version
    resolution.resolve(board, [Result(0, scores=question({7: 0.36})), Result()])
    assert means(board) == pytest.approx({7: 0.2})
    assert Board.objects.get().version != version


def test_undoing_restores_the_standings_exactly(board):
    resolution.resolve(board, [Result(1, scores=question({7: 0.1, 8: 0.3}))])
    before = resolution.load_standings(board.pk).entries.tobytes()
    [second] = resolution.resolve(board, [Result(1, scores=question({7: 0.7, 9: 1e-9}, weight=1e9))])
    resolution.undo(board, [second.pk])
    assert resolution.load_standings(board.pk).entries.tobytes() == before


def test_differences_finds_altered_scores_and_standings(board):
    scores = question({7: 0.1})
    [stored] = resolution.resolve(board, [Result(1, scores=scores)])
    assert resolution.differences(board, {stored.pk: scores}) == ([], False)
    StoredScores.objects.update(losses=[0.1 + 1e-10])
    assert resolution.differences(board, {stored.pk: scores}) == ([stored.pk], False)
    resolution.rebuild(board, {})
    assert resolution.differences(board, {stored.pk: scores}) == ([stored.pk], True)
