"""The exceptions that hooks can catch, under PBS's names."""


class EventIncompatibleError(AttributeError):
    """This kind of event has no such parameter."""


class UnsetAttributeNameError(AttributeError):
    """There is no attribute of that name."""


class UnsetResourceNameError(AttributeError):
    """There is no resource of that name."""


class BadAttributeValueError(ValueError):
    """The attribute cannot take that value, or cannot be set now."""


class BadAttributeValueTypeError(TypeError):
    """The attribute cannot take a value of that type."""


class BadResourceValueError(ValueError):
    """The resource cannot take that value."""


class BadResourceValueTypeError(TypeError):
    """The resource cannot take a value of that type."""


class UnsupportedError(AttributeError):
    """The hook uses something that Millrace lacks."""
