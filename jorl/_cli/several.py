from typing import Any

from typer.core import TyperCommand

_TAKE_SEVERAL = ("--labeled", "--unlabeled")


class SeveralValues(TyperCommand):
    """Reads `--labeled a b`, as a shell pattern gives it, as `--labeled a --labeled b`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spread: list[str] = []
        for argument in args:
            if len(spread) > 1 and spread[-2] in _TAKE_SEVERAL and not argument.startswith("-"):
                spread.append(spread[-2])
            spread.append(argument)
        return super().parse_args(ctx, spread)
