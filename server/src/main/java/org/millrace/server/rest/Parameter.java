package org.millrace.server.rest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.millrace.server.rest.format.Schemas;

/**
 * A query parameter or a header that an operation takes.
 *
 * @param schema that of a list if it may be given several times
 */
record Parameter(String name, boolean isHeader, ObjectNode schema, String description) {
    static final Parameter FORMAT =
            of("format", Schemas.words(List.of("json", "csv")), "`Accept: text/csv` chooses CSV too.");

    static final Parameter IDEMPOTENCY_KEY = header(
            "Idempotency-Key",
            "For 15 minutes, a repeat of this request with this key gets the first answer and has no effect.");

    static Parameter of(String name, ObjectNode schema, String description) {
        return new Parameter(name, false, schema, description);
    }

    static Parameter text(String name, String description) {
        return of(name, Schemas.typed("string"), description);
    }

    static Parameter flag(String name, String description) {
        return of(name, Schemas.typed("boolean"), description);
    }

    static Parameter list(String name, String description) {
        return of(name, Schemas.listOf(Schemas.typed("string")), description);
    }

    static Parameter number(String name, int least, int most, String description) {
        return of(name, Schemas.typed("integer").put("minimum", least).put("maximum", most), description);
    }

    static Parameter header(String name, String description) {
        return new Parameter(name, true, Schemas.typed("string"), description);
    }

    boolean repeats() {
        return schema.has("items");
    }
}
