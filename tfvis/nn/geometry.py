"""Where a filter's taps stand before any offset moves them."""

from dataclasses import dataclass
from typing import Self

from torch import Tensor

MARGIN = 2  # zeros at each end, so that a location outside has a zero on both sides
FAR = 2**30  # outside any text, and safe to turn into an integer


@dataclass(frozen=True)
class TapLayout:
    """At output position t, a tap's base is t · stride + tap · dilation - padding."""

    width: int
    padding: int = 0  # before the input
    end_padding: int = 0
    stride: int = 1
    dilation: int = 1

    @classmethod
    def of(cls, width: int, padding: int | str, stride: int = 1, dilation: int = 1) -> Self:
        """From `conv1d`'s arguments."""
        if min(width, stride, dilation) < 1:
            raise ValueError("kernel_size, stride and dilation must be 1 or more")
        if padding == "same" and stride == 1:
            total = dilation * (width - 1)
            return cls(width, total // 2, total - total // 2, stride, dilation)
        if padding == "valid":
            padding = 0
        if isinstance(padding, str) or padding < 0:
            raise ValueError(
                f"padding must be 0 or more, 'valid' or, with no stride, 'same', not {padding!r}"
            )
        return cls(width, padding, padding, stride, dilation)

    @property
    def static(self) -> range:
        """The middle three taps, or fewer in a narrow filter."""
        count = max(1, min(3, self.width - 2))
        first = (self.width - count) // 2
        return range(first, first + count)

    @property
    def dynamic(self) -> list[int]:
        return [tap for tap in range(self.width) if tap not in self.static]

    @property
    def sides(self) -> list[int]:
        """How many dynamic taps there are on the left, and on the right."""
        return [self.static.start, self.width - self.static.stop]

    @property
    def centre(self) -> int:
        return (self.width - 1) // 2

    @property
    def first_position(self) -> int:
        """Where the centre tap stands at output 0. With wide padding, that is before the input."""
        return self.centre * self.dilation - self.padding

    @property
    def span(self) -> int:
        return self.dilation * (self.width - 1) + 1

    def output_length(self, length: int) -> int:
        room = length + self.padding + self.end_padding - self.span
        if room < 0:
            raise ValueError(
                f"length {length} with padding {self.padding} is shorter than width {self.span}"
            )
        return room // self.stride + 1

    def output_lengths(self, lengths: Tensor) -> Tensor:
        """A text too short for the filter has no output."""
        room = lengths + self.padding + self.end_padding - self.span
        return (room // self.stride + 1).clamp(min=0)
