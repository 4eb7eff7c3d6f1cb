"""A visitor against an opponent, and two computer players against each other."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import streamlit as st

from blotto_core.errors import BlottoError, counted
from blotto_core.formats.text import parse_allocation, parse_whole, split_counts
from blotto_core.game import Game, Objective, TwoSidedGame, format_allocation, share_out
from blotto_core.matchup import Battle
from blotto_core.solve.response import format_gain
from blotto_core.solve.solution import describe_nearness
from blotto_core.strategy import Strategy
from blotto_core.tournament.archetypes import archetypes
from blotto_core.tournament.match import Adaptive, Match, Player, Round, past_moves_as_strategy
from blotto_ui.figures.charts.ratings import running_average
from blotto_ui.figures.charts.units import spread_figure
from blotto_ui.figures.drawings.battle import battle_picture, battle_sentence
from blotto_ui.figures.style import shortened
from blotto_ui.state.packing import digest
from blotto_ui.state.tab import Tab
from blotto_ui.tasks.solving import Duel, Respond, Solving
from blotto_ui.widgets.controls import kept_text, page_of, select, text_box, whole_number
from blotto_ui.widgets.display import escape_markdown, title
from blotto_ui.widgets.notices import guarded_callback
from blotto_ui.widgets.pictures import picture
from blotto_ui.widgets.progress import result_of
from blotto_ui.widgets.solving import solved_equilibrium
from blotto_ui.widgets.stage import Panel, on_stage, panels_on_show


class PlayerOption(NamedTuple):
    name: str
    player: Player | Objective
    """An objective stands for its equilibrium, which is found only if it is chosen."""
    kind: str
    """What to call it where there must be no student's name."""
    about: str = ""


def player_options(tab: Tab, game: Game) -> dict[str, PlayerOption]:
    """Who can play with that game's units."""
    options = {"equilibrium": PlayerOption("the equilibrium", Objective.WIN, "the equilibrium")}
    for player, about in (
        (Adaptive.CHASER, ": answers the last move"),
        (Adaptive.LEARNER, ": answers all moves so far"),
    ):
        options[player.value] = PlayerOption(player.value, player, player.value, about)
    for member in tab.members if game.units == tab.game.units else ():
        options[f"member {member.id}"] = PlayerOption(
            member.name, member.strategy, "a strategy of yours"
        )
    for plan in archetypes(game):
        name = f"{plan.name} (archetype)"
        options[name] = PlayerOption(name, plan.strategy, name)
    return options


def choose_player(
    label: str, name: str, options: dict[str, PlayerOption], default: str | None = None
) -> PlayerOption:
    labels = {key: option.name + option.about for key, option in options.items()}
    return options[select(label, labels, name, default, label_visibility="collapsed")]


class ResolvedPlayers(NamedTuple):
    players: list[Player]
    remark: str
    """What the equilibrium's solution says about the match, if it plays."""


def resolve_players(
    both: TwoSidedGame, players: list[Player | Objective]
) -> ResolvedPlayers | None:
    """The last player is the opponent. None until an equilibrium that plays has been found."""
    objective = next((each for each in players if isinstance(each, Objective)), None)
    if not objective:
        return ResolvedPlayers([each for each in players if not isinstance(each, Objective)], "")

    def draw(solving: Solving) -> None:
        if so_far := solving.solution(both.game.even_result(objective)):
            sentence = (
                f"The equilibrium is being worked out: exploitability at least "
                f"{format_gain(solving.gaps[-1], 2)} so far. Press Cancel to play it as it is."
            )
            figure = spread_figure(both.opponent, [("the opponent", so_far.opponent)])
            picture(figure, "habits-so-far", 400, sentence)

    found = solved_equilibrium(both.game, objective, draw, both.opponent_units)
    if not found:
        return None
    sides = (found.strategy, found.opponent)[-len(players) :]
    near = f"The equilibrium is not exact: exploitability {describe_nearness(found)}."
    remarks = [] if found.exact else [near]
    if both.opponent_units != both.game.units:
        about = "" if found.exact else "about "
        remarks.insert(0, f"At best play the first side wins {about}{found.value:.0%}.")
    pairs = zip(players, sides, strict=True)
    ready = [side if isinstance(each, Objective) else each for each, side in pairs]
    return ResolvedPlayers(ready, " ".join(remarks))


_MOST_BOXES = 12
_HEIGHT, _ROUNDS_A_PAGE = 385, 8


def _typed_move(tab: Tab) -> Callable[[], str]:
    """Draws the boxes. What they hold is read later, as a click may come with the last edit."""
    game = tab.game
    opening, name = share_out(game.units, game.values), f"move-{digest(game.unnamed)}"
    if game.battlefields > _MOST_BOXES:
        text = " ".join(map(str, opening))
        text_box(st.text_input, "Your units", name, "The next move on Play", text)
        return lambda: kept_text(name, text)
    names = shortened(game.labels, 16 if game.battlefields <= 6 else 8)
    for battlefield, (value, count) in enumerate(zip(game.values, opening, strict=True)):
        # Unbounded, as a box that refuses a number goes on showing it while the old one is played.
        label = escape_markdown(f"{names[battlefield]} ({value:,})")
        whole_number(label, f"{name}-{battlefield}", count)
    return lambda: " ".join(
        str(tab.chosen(f"{name}-{n}", count)) for n, count in enumerate(opening)
    )


def _review(game: Game, match: Match) -> None:
    play = past_moves_as_strategy(match.moves)
    if response := result_of(
        Respond(TwoSidedGame(game.unnamed, match.opponent_units).opponent, play)
    ):
        results = Counter(Battle(game, response.allocation, move).result for move in match.moves)
        won, drawn, lost = (results[Fraction(halves, 2)] for halves in (2, 1, 0))
        best = "the best response" if response.exact else "the best response found"
        sentence = (
            f"Against your {counted(len(match.moves), 'move')}, "
            f"{format_allocation(response.allocation)} "
            f"({best}) would have won {won}, drawn {drawn} and lost {lost}."
        )
        figure = spread_figure(game, [("your moves", play)], {best: response.allocation})
        picture(figure, "review", _HEIGHT, sentence)


def _rounds(match: Match, names: Sequence[str]) -> None:
    for number in range(len(match.rounds))[::-1][
        page_of(len(match.rounds), _ROUNDS_A_PAGE, "rounds-page")
    ]:
        battle = match.rounds[number].battle
        own, other = map(format_allocation, (battle.own, battle.other))
        st.text(f"{number + 1}. {own} against {other}. {battle_sentence(battle, names)}")


def _score(match: Match) -> None:
    played, won = len(match.rounds), float(sum(each.battle.result for each in match.rounds))
    due = round(sum(each.expected for each in match.rounds), 2)
    sentence = (
        f"The score is {won:g} to {played - won:g} (a draw counts half). Without luck it "
        f"would be {due:.2f} to {played - due:.2f}."
    )
    picture(running_average(match.rounds, settled=False), "score", _HEIGHT, sentence)


def typed_match(
    tab: Tab, both: TwoSidedGame, option: PlayerOption, opponent: Player, seed: int, remark: str
) -> None:
    """Draw a match whose moves are typed in, a round at a time."""
    game = tab.game
    handicap = () if both.opponent_units == game.units else (both.opponent_units,)
    name = f"match:{digest(game.unnamed, option.player, seed, *handicap)}"

    def stored() -> Match:
        return tab.activities.get(name, Match) or Match(game, seed, 0, (), *handicap)

    def follow_with(change: Callable[[], Match]) -> None:
        """Only if the match is still as it was drawn, so that a round is played once."""
        if stored() == match:
            after = change()
            if after.number != match.number:
                tab.end_activity(name)
            about = (
                f"A match of {counted(len(after.rounds), 'round')} against {option.kind}, {both}"
            )
            tab.activities.keep(name, about, after)
            tab.choose("scene", None)

    match = stored()
    with on_stage(vertical_alignment="bottom", gap="xsmall", key="move", wrap=False):
        move = _typed_move(tab)
        st.button(
            "Play the round",
            key=f"play-{match.number}-{len(match.rounds)}",
            type="primary",
            on_click=guarded_callback(follow_with),
            args=(lambda: match.after(parse_allocation(move(), game), opponent),),
        )
        with suppress(BlottoError):  # Playing it will say what is wrong.
            left = game.units - sum(map(parse_whole, split_counts(move())))
            with st.container(key="units-left", width="content"):
                st.markdown(f"Units left: **{left:,}**")
    if not match.rounds:
        sentence = f"Spend your units, then press Play the round. {remark}"
        if isinstance(opponent, Strategy):
            sentence = f"Long bars are the opponent's usual choices. {sentence}"
            picture(
                spread_figure(game, [("the opponent", opponent)]),
                "habits",
                330 if remark else 380,
                sentence.strip(),
            )
        else:
            title(sentence)
        return
    last, names = replace(match.rounds[-1].battle, game=game), ("you", option.name)
    sentence = f"Round {len(match.rounds)}: {battle_sentence(last, names)} {remark}".strip()
    panels = {
        "battle": Panel(
            "Battle",
            lambda: picture(battle_picture(last, names), "battle", _HEIGHT, sentence, caption=""),
        ),
        "score": Panel("Score", lambda: _score(match)),
        "rounds": Panel("Rounds", lambda: _rounds(match, names)),
        "review": Panel("Review", lambda: _review(game, match)),
    }
    place = st.container()
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        shown = panels_on_show("View", panels, "match-view")
        st.button("New match", on_click=guarded_callback(follow_with), args=(match.next_match,))
        title(sentence)
    with place:
        for panel in shown:
            panel.draw()


def machine_match(duel: Duel, remark: str) -> None:
    """Draw a match that two computer players play by themselves."""

    def draw(played: Sequence[Round]) -> None:
        sentence = f"The first player's share of the wins. A draw counts half. {remark}"
        picture(
            running_average(played, duel.is_settled),
            "duel",
            420 if remark else 460,
            sentence.strip(),
        )

    if played := result_of(duel, draw):
        draw(played)
