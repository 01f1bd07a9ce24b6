"""Internal. One plain sentence a step: from a template, or from a model and checked."""
