package org.millrace.schemas.codec;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.io.Encoder;
import org.jspecify.annotations.Nullable;

/** One of several records, or a value that may be null. Records are matched across versions by name alone. */
final class UnionShape implements Shape {
    private final boolean nullable;
    private final List<Shape> choices;
    private final Map<Class<?>, Integer> choiceByClass = new HashMap<>();

    UnionShape(boolean nullable, List<Shape> choices) {
        this.nullable = nullable;
        this.choices = choices;
        for (int i = 0; i < choices.size(); i++) {
            if (choices.get(i) instanceof RecordShape record) {
                choiceByClass.put(record.type(), i);
            }
        }
    }

    static UnionShape orNull(Shape shape) {
        return new UnionShape(true, shape instanceof UnionShape union ? union.choices : List.of(shape));
    }

    @Override
    public Schema schema() {
        Stream<Schema> nothing = nullable ? Stream.of(Schema.create(Schema.Type.NULL)) : Stream.empty();
        return Schema.createUnion(
                Stream.concat(nothing, choices.stream().map(Shape::schema)).toList());
    }

    @Override
    public void write(@Nullable Object value, Encoder out) throws IOException {
        if (value == null && nullable) {
            out.writeIndex(0);
            return;
        }
        Class<?> type = requireNonNull(value).getClass();
        int choice = choiceByClass.isEmpty()
                ? 0
                : requireNonNull(choiceByClass.get(type), () -> type + " is not in this union");
        out.writeIndex(nullable ? choice + 1 : choice);
        choices.get(choice).write(value, out);
    }

    @Override
    public Reader readerOfBranch(Schema written) {
        if (written.getType() == Schema.Type.NULL && nullable) {
            return in -> null;
        }
        return choices.stream()
                .filter(choice -> choice.schema().getFullName().equals(written.getFullName()))
                .findFirst()
                .map(choice -> choice.readerOfBranch(written))
                .orElseGet(() -> Shape.unreadable(written));
    }
}
