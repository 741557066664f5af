package org.millrace.tools.pbs.submit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import org.millrace.model.Limits;
import org.millrace.model.alternative.JsonSelect;
import org.millrace.model.error.PbsError;
import org.millrace.model.request.ResourceValues;
import org.millrace.tools.pbs.Caller;

/** Reads the file of {@code -l jsonselect=@FILE}, which only the client can. */
public final class JsonFiles {
    private JsonFiles() {}

    /** The value of a resource as the server takes it. */
    public static String valueOf(String resource, String value, Caller caller) {
        if (!resource.equals(JsonSelect.NAME) || !value.startsWith("@")) {
            return value;
        }
        String path = value.substring(1);
        try {
            byte[] content = caller.readFile(path, Limits.RECORD_BYTES + 1);
            if (content.length > Limits.RECORD_BYTES) {
                throw PbsError.TOO_LARGE
                        .exception()
                        .advising(path + " may take " + (Limits.RECORD_BYTES >> 10) + " KB");
            }
            return new String(content, UTF_8).replaceFirst("^\ufeff", "");
        } catch (IOException unreadable) {
            throw ResourceValues.illegal(JsonSelect.NAME, "cannot read " + path + ": " + unreadable.getMessage());
        }
    }
}
