package org.millrace.schemas.envelope;

import java.util.List;
import org.millrace.model.config.ConfigObject;

/** Commands that every owner takes. */
public sealed interface CommonCommand extends Command {
    /** A deadline has come. */
    record Tick() implements CommonCommand {}

    /** From admission: these objects now have these attributes, and those are gone. */
    record Configure(List<ConfigObject> changed, List<ConfigObject> removed) implements CommonCommand {}
}
