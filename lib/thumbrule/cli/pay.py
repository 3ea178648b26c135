"""`thumbrule pay`. Heavy imports wait for the command, so that --help is instant."""

import argparse
from pathlib import Path
from typing import Any

from thumbrule.errors import InputError


def add_pay_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("uploads", type=Path, metavar="UPLOADS", help="the folder of the participants' files")
    add("--study", type=Path, metavar="FILE", required=True, help="the page's study file")
    add("-o", "--output", type=Path, default=Path("pay"), metavar="DIR", help="default: pay")


def pay(arguments: argparse.Namespace) -> tuple[dict[str, Any], str]:
    """Ids go into the files only: what is printed may end up in a log or a notebook."""
    from thumbrule.tutor.pay import bonus_lines, pay_list, write_private
    from thumbrule.tutor.study_file import read_study_file

    uploads, folder = arguments.uploads.expanduser(), arguments.output.expanduser()
    if folder.resolve().is_relative_to(uploads.resolve()):
        raise InputError(f"The analysis would read {folder} as data. Give -o a folder elsewhere.")
    bonus = read_study_file(arguments.study).bonus
    people = pay_list(uploads, bonus)
    write_private(folder, people)
    reasons = people.loc[people["left_out"] != "", "left_out"].value_counts()
    result = {
        "folder": str(folder),
        "people": len(people),
        "finished": int(people["finished"].sum()),
        "left_out": {str(reason): int(count) for reason, count in reasons.items()},
        "bonuses": len(bonus_lines(people)),
        "total": round(float(people["bonus"].sum()), 2),
    }
    lines = [f"{result['finished']} of {len(people)} finished. See {folder / 'people.csv'}."]
    lines += [f"Left out: {count}, {reason}." for reason, count in reasons.items()]
    if bonus:
        lines.append(
            f"{result['bonuses']} bonuses come to {bonus.currency}{result['total']:.2f}, before "
            f"Prolific's fee. Paste {folder / 'bonuses.txt'} into its bulk bonus form, once."
        )
    return result, "\n".join(lines)
