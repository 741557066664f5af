package org.millrace.schemas.payload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.millrace.model.Limits;

/**
 * One record on the payload topic, keyed {@code NAME#INDEX}. Most payloads are one piece. A larger one is the
 * concatenation of its pieces: their scripts, their commands, their submit arguments, and the values of each variable.
 *
 * @param index from 0
 */
public record PayloadPiece(int index, int count, Payload content) {
    /** Leaves room in a record for what Avro and Kafka add. */
    private static final int PIECE_BYTES = Limits.RECORD_BYTES * 3 / 4;
    /** At three bytes each, this many characters still fit a piece. */
    private static final int SLICE_CHARACTERS = PIECE_BYTES / 4;

    public static String key(String name, int index) {
        return name + "#" + index;
    }

    public static List<PayloadPiece> split(Payload whole) {
        List<Payload> parts = new ArrayList<>();
        Part part = new Part(parts);
        for (int from = 0; from < whole.script().length; from += PIECE_BYTES) {
            byte[] slice =
                    Arrays.copyOfRange(whole.script(), from, Math.min(whole.script().length, from + PIECE_BYTES));
            part.makeRoom(slice.length).script.writeBytes(slice);
        }
        whole.command().forEach(word -> part.makeRoom(bytes(word)).command.add(word));
        whole.environment()
                .forEach((name, value) -> slices(value)
                        .forEach(slice -> part.makeRoom(bytes(name) + bytes(slice))
                                .environment
                                .merge(name, slice, String::concat)));
        slices(whole.submitArguments())
                .forEach(slice -> part.makeRoom(bytes(slice)).arguments.append(slice));
        parts.add(part.take());
        return IntStream.range(0, parts.size())
                .mapToObj(i -> new PayloadPiece(i, parts.size(), parts.get(i)))
                .toList();
    }

    public static Payload join(List<PayloadPiece> pieces) {
        Part whole = new Part(List.of());
        for (PayloadPiece piece : pieces) {
            whole.script.writeBytes(piece.content().script());
            whole.command.addAll(piece.content().command());
            piece.content()
                    .environment()
                    .forEach((name, slice) -> whole.environment.merge(name, slice, String::concat));
            whole.arguments.append(piece.content().submitArguments());
        }
        return whole.take();
    }

    private static int bytes(String text) {
        int lengthPrefix = 3;
        return text.getBytes(UTF_8).length + lengthPrefix;
    }

    private static List<String> slices(String text) {
        List<String> slices = new ArrayList<>();
        int from = 0;
        do {
            int to = Math.min(text.length(), from + SLICE_CHARACTERS);
            to += to < text.length() && Character.isLowSurrogate(text.charAt(to)) ? 1 : 0;
            slices.add(text.substring(from, to));
            from = to;
        } while (from < text.length());
        return slices;
    }

    /** A payload being filled. */
    private static final class Part {
        private final List<Payload> full;
        private final ByteArrayOutputStream script = new ByteArrayOutputStream();
        private final List<String> command = new ArrayList<>();
        private final SortedMap<String, String> environment = new TreeMap<>();
        private final StringBuilder arguments = new StringBuilder();
        private int size;

        Part(List<Payload> full) {
            this.full = full;
        }

        Part makeRoom(int bytes) {
            if (size > 0 && size + bytes > PIECE_BYTES) {
                full.add(take());
            }
            size += bytes;
            return this;
        }

        Payload take() {
            Payload taken = new Payload(
                    script.toByteArray(), List.copyOf(command), new TreeMap<>(environment), arguments.toString());
            script.reset();
            command.clear();
            environment.clear();
            arguments.setLength(0);
            size = 0;
            return taken;
        }
    }
}
