package org.millrace.schemas.envelope;

/** A command that a user may send. All others come from Millrace's own parts, and are refused from a user. */
public interface UserCommand extends Command {
    /** The owner that takes it. */
    Address address();
}
