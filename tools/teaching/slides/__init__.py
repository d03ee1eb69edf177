"""A deck of slides for each chapter. The words are in its metadata, and reveal.js shows them."""

from tools.teaching.slides.deck import write_slides

__all__ = ["write_slides"]
