"""The roll event, one module per kind of hardware, and the outbox that carries rolls to the tracker."""
