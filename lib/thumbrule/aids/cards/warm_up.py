"""Run as a program, this puts the kernels that play cards into Numba's cache."""

from thumbrule.aids.cards.board import Board
from thumbrule.aids.cards.language import Card
from thumbrule.aids.cards.playing import Playtest
from thumbrule.aids.cards.program import CardCompiler
from thumbrule.planning.catalogue import load_problem

if __name__ == "__main__":
    board = Board(load_problem("increasing"))
    Playtest(board, episodes=2, seed=0).play(CardCompiler(board)([Card()]))
