package org.millrace.schemas.registry;

import java.util.Optional;
import org.apache.avro.Schema;

/** Gives schemas their ids. Either call may throw {@link RegistryUnavailableException}. */
public interface SchemaRegistry {
    /** The schema's id, which is the same for an equal schema. */
    int register(String subject, Schema schema);

    Optional<Schema> schema(int id);
}
