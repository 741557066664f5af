package org.millrace.tools.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * What the relay says of its call. Each field ends with a zero byte: the protocol's version, the components below up to
 * the terminal flags, the number of arguments, the arguments, and the environment as {@code NAME=VALUE}.
 */
record Hello(
        String command,
        String invocationId,
        String workingDirectory,
        int umask,
        boolean inputIsTerminal,
        boolean errorIsTerminal,
        List<String> arguments,
        Map<String, String> environment) {
    /** More than Linux lets a process have in arguments and environment together. */
    private static final int MOST_BYTES = 8 << 20;

    private static final String VERSION = "1";
    private static final int FIXED_FIELDS = 8;
    private static final Pattern INVOCATION_ID = Pattern.compile("[0-9a-f]{32}");

    static Hello read(DataInputStream in) throws IOException {
        String text = new String(Frame.read(in, MOST_BYTES).payloadOf(Frame.HELLO), UTF_8);
        List<String> fields = List.of(text.split("\0", -1));
        if (!fields.get(0).equals(VERSION)) {
            throw new ProtocolException("this command and the running server are of different releases");
        }
        int end = fields.size() - 1;
        if (end < FIXED_FIELDS || !INVOCATION_ID.matcher(fields.get(2)).matches()) {
            throw new ProtocolException("malformed call");
        }
        int environmentAt = FIXED_FIELDS + number(fields.get(7), end - FIXED_FIELDS);
        return new Hello(
                fields.get(1),
                fields.get(2),
                fields.get(3),
                number(fields.get(4), 0777),
                fields.get(5).equals("1"),
                fields.get(6).equals("1"),
                fields.subList(FIXED_FIELDS, environmentAt),
                variables(fields.subList(environmentAt, end)));
    }

    private static int number(String field, int most) throws ProtocolException {
        try {
            int number = Integer.parseInt(field);
            if (number >= 0 && number <= most) {
                return number;
            }
        } catch (NumberFormatException notANumber) {
            throw new ProtocolException("malformed call");
        }
        throw new ProtocolException("malformed call");
    }

    private static Map<String, String> variables(List<String> assignments) {
        Map<String, String> variables = new LinkedHashMap<>();
        for (String assignment : assignments) {
            int equals = assignment.indexOf('=');
            if (equals > 0) {
                variables.putIfAbsent(assignment.substring(0, equals), assignment.substring(equals + 1));
            }
        }
        return Collections.unmodifiableMap(variables);
    }
}
