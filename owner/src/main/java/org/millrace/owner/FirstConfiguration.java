package org.millrace.owner;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.StoredSize;
import org.millrace.schemas.envelope.CommonCommand;

/** The whole configuration, for a scheduler that has had none, in pieces that each fit a record. */
final class FirstConfiguration {
    private static final long PIECE_BYTES = 128 << 10;
    private static final long OBJECT_OVERHEAD_BYTES = 32;

    private FirstConfiguration() {}

    /** The server comes last: a scheduler does nothing until it has that, and so never sees a part of the whole. */
    static List<CommonCommand.Configure> pieces(Config config) {
        List<ConfigObject> objects = Arrays.stream(ObjectKind.values())
                .sorted(Comparator.comparing(kind -> kind == ObjectKind.SERVER))
                .flatMap(kind -> config.all(kind).stream())
                .toList();
        List<CommonCommand.Configure> pieces = new ArrayList<>();
        List<ConfigObject> piece = new ArrayList<>();
        long bytes = 0;
        for (ConfigObject object : objects) {
            long size = OBJECT_OVERHEAD_BYTES + StoredSize.of(object.name()) + StoredSize.of(object.attributes());
            if (!piece.isEmpty() && bytes + size > PIECE_BYTES) {
                pieces.add(new CommonCommand.Configure(List.copyOf(piece), List.of()));
                piece.clear();
                bytes = 0;
            }
            piece.add(object);
            bytes += size;
        }
        pieces.add(new CommonCommand.Configure(List.copyOf(piece), List.of()));
        return pieces;
    }
}
