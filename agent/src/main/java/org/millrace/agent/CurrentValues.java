package org.millrace.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.millrace.model.provision.VnodeValues;

/** What the host says it has of provisioning resources: lines of {@code NAME=VALUE} in a file that the site writes. */
final class CurrentValues {
    private static final String FILE = "current";
    private static final int MOST_BYTES = 64 << 10;
    private static final Pattern LINE = Pattern.compile("([A-Za-z][\\w-]*)=(\\P{Cntrl}*)");

    private CurrentValues() {}

    /** Named as a vnode's attributes are. None if there is no file. */
    static SortedMap<String, String> in(Path spool) throws IOException {
        Path file = spool.resolve(FILE);
        SortedMap<String, String> values = new TreeMap<>();
        if (!Files.exists(file)) {
            return values;
        }
        if (Files.size(file) > MOST_BYTES) {
            throw new IOException(file + " is larger than " + (MOST_BYTES >> 10) + " KB");
        }
        List<String> lines = Files.readAllLines(file, UTF_8);
        for (int index = 0; index < lines.size(); index++) {
            String text = lines.get(index).strip();
            Matcher line = LINE.matcher(text);
            if (line.matches()) {
                values.put(VnodeValues.CURRENT + line.group(1), line.group(2));
            } else if (!text.isEmpty() && !text.startsWith("#")) {
                throw new IOException("line " + (index + 1) + " of " + file + " is not NAME=VALUE");
            }
        }
        return values;
    }
}
