"""What the display tells a newcomer about each tavern game."""

from rules.guide import Card, Example, Guide

_BEGIN = "Take turns to shake the dice from the cup onto the mat. To begin, each toss one die by hand."
_LAST_PLAYER = "The last player stops as soon as they beat it. Players who tie for it play again."

SHIP = Guide(
    blurb="Find a 6, a 5 and a 4. The lowest cargo buys.",
    goal="Lowest cargo buys",
    notice=("Three shakes each", "Keep a 6, a 5, then a 4", "The other two are cargo", "Lowest cargo buys"),
    farm_rule="Only a 6, then a 5, then a 4 are set aside, as they come.",
    labels={6: "Ship", 5: "Captain", 4: "Crew"},
    cards=(
        Card(
            "The idea",
            f"Everyone has one turn of up to three shakes. The lowest score buys the round. {_BEGIN}",
        ),
        Card(
            "What to keep",
            "You need a 6 (the ship), then a 5 (the captain), then a 4 (the crew), in that order. Leave "
            "them on the mat as they come, and shake the rest.",
            (
                Example((4, 2, 2, 1), "Keep the 6. The 4 is too soon.", kept=(6,)),
                Example((2, 2, 1), "Ship and captain at once.", kept=(6, 5)),
            ),
        ),
        Card(
            "The cargo",
            "Once you have all three, the other two dice are your cargo: add them up for your score. "
            "Without all three you score nothing.",
            (Example((6, 3), "A cargo of 9.", kept=(6, 5, 4)),),
        ),
        Card(
            "Stand or shake",
            "With a cargo and shakes left, you may shake both cargo dice again. The new cargo counts, even "
            "if it is worse. To stand on what you have, pass all five dice on.",
        ),
        Card("Who buys", f"The lowest score buys. {_LAST_PLAYER}"),
    ),
)

THREES = Guide(
    blurb="Threes count nothing. The highest score buys.",
    goal="Highest score buys",
    notice=("Threes count nothing", "Keep a die each shake", "Add up all five", "Highest score buys"),
    farm_rule="Set aside at least one more die, and leave one to throw. Dice set aside stay there.",
    cards=(
        Card("The idea", f"Everyone has one turn, and aims low. The highest score buys the round. {_BEGIN}"),
        Card(
            "Your score",
            "Add up all five dice. A three counts nothing, and every other die counts its face.",
            (Example((3, 3, 3, 1, 2), "3 points, which beats"), Example((3, 1, 2, 2, 6), "11 points.")),
        ),
        Card(
            "Keeping dice",
            "After each shake, leave at least one more die on the mat and shake the rest. Dice that you "
            "leave stay there. When you have shaken a single die, your turn is over.",
            (Example((4, 5, 6), "Keep 3-1, shake three.", kept=(3, 1)),),
        ),
        Card("Standing", "You may stop after any shake. To stand on what you have, pass all five dice on."),
        Card("Who buys", f"The highest score buys. {_LAST_PLAYER}"),
    ),
)

SEVEN_14_21 = Guide(
    blurb="Count the aces. The 14th buys the drink.",
    goal="The 14th ace buys",
    notice=("Count the aces", "An ace shakes again", "7th names the drink", "14th buys it", "21st gets it"),
    cards=(
        Card("The idea", f"The whole table keeps one count of aces, which are ones. {_BEGIN}"),
        Card(
            "Your turn",
            "Shake all five dice. If any is an ace, the count goes up and you shake again. If none is, "
            "pass the cup on. No dice are ever kept.",
            (
                Example((1, 1, 3, 4, 6), "Two aces: shake again."),
                Example((2, 3, 3, 5, 6), "No ace: pass on."),
            ),
        ),
        Card(
            "7, 14 and 21",
            "Whoever throws the 7th ace names a drink. Whoever throws the 14th buys it, and is the loser. "
            "Whoever throws the 21st gets it, and the game is over.",
        ),
        Card(
            "Near the end",
            "From 17 on, shake only as many dice as there are aces to go: at 19, two dice. Leave the rest "
            "anywhere. The screen says how many to shake.",
        ),
    ),
)
