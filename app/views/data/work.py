"""What every section works on: the model, and the open file with the user's corrections."""

from dataclasses import dataclass, replace
from functools import cached_property

import tfvis
from tfvis.corpus import Exploration
from tfvis.library import Library
from tfvis.text import literal
from views.data.fix.fixes import Fixes, fixes_of
from views.data.upload import OpenFile


@dataclass
class Work:
    model: tfvis.Model
    library: Library
    original: OpenFile  # as it was uploaded

    @cached_property
    def fixes(self) -> Fixes:
        return fixes_of(self.original)

    @cached_property
    def file(self) -> OpenFile:
        corrections = self.fixes.corrections
        if not corrections:
            return self.original
        own = self.original.remember(
            "Correcting the labels", corrections, lambda _: self.fixes.corrected(self.original.own)
        )
        return replace(self.original, own=own)

    @cached_property
    def found(self) -> Exploration:
        return self.explored_by(self.model)

    def explored_by(self, model: tfvis.Model) -> Exploration:
        """Each model explains a file once, whatever then happens to its labels."""
        file, name = self.file, literal(model.name)
        explained = file.remember(
            f"Explaining every row with {name}",
            model,
            lambda progress: Exploration.of(model, self.original.own, {}, progress),
        )
        return file.remember(
            f"Pairing the labels with those of {name}",
            (explained, self.fixes.corrections, file.meanings),
            lambda _: explained.relabelled(file.own, file.for_model(model)),
        )
