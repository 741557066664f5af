package org.millrace.scheduler.filter;

import java.util.List;
import java.util.stream.Stream;
import org.millrace.model.resource.ValueType;
import org.millrace.schemas.scheduler.WaitReason;

/** How a resource that is not consumed is compared, on vnodes, queues and the server alike. Empty text means unset. */
public final class Matching {
    private static final int VALUES_SHOWN = 8;

    private Matching() {}

    /** A number must be large enough, an array must hold every item, and anything else must be equal. */
    public static boolean satisfies(ValueType type, String offered, String asked) {
        return switch (type) {
            case BOOLEAN -> offered.equals("True") == asked.equals("True");
            case STRING -> offered.equals(asked);
            case STRING_ARRAY -> ValueType.items(offered).containsAll(ValueType.items(asked));
            case LONG, FLOAT, SIZE, DURATION, TIMESTAMP -> amount(type, offered) >= type.amount(asked);
        };
    }

    /** What was asked, beside the most or the other values that are on offer. */
    public static WaitReason.Figures contrast(ValueType type, Stream<String> offered, String asked) {
        if (type.isNumeric()) {
            long most = offered.mapToLong(value -> amount(type, value)).max().orElse(0);
            return WaitReason.Figures.of(type, type.amount(asked), most, most);
        }
        if (type == ValueType.BOOLEAN) {
            return WaitReason.Figures.mismatch(asked, asked.equals("True") ? "False" : "True");
        }
        return WaitReason.Figures.mismatch(asked, summary(offered.flatMap(value -> ValueType.items(value).stream())));
    }

    static String summary(Stream<String> values) {
        List<String> first = values.distinct().limit(VALUES_SHOWN + 1).toList();
        if (first.size() > VALUES_SHOWN) {
            return String.join(",", first.subList(0, VALUES_SHOWN)) + ",...";
        }
        return first.isEmpty() ? "unset" : String.join(",", first);
    }

    /** Just after a resource's type has changed, a vnode may still have a value of the old one. It counts as unset. */
    private static long amount(ValueType type, String value) {
        return value.isEmpty() ? 0 : type.canonical(value).map(type::amount).orElse(0L);
    }
}
