package org.millrace.schemas.codec;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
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
    /** In JSON, the member that says which record of a family this is. */
    static final String TAG = "type";

    private final boolean nullable;
    private final boolean tagged;
    private final List<Shape> choices;
    private final Map<Class<?>, Integer> choiceByClass = new HashMap<>();

    /** One record of a family. */
    UnionShape(List<Shape> choices) {
        this(false, true, choices);
    }

    private UnionShape(boolean nullable, boolean tagged, List<Shape> choices) {
        this.tagged = tagged;
        this.nullable = nullable;
        this.choices = choices;
        for (int i = 0; i < choices.size(); i++) {
            if (choices.get(i) instanceof RecordShape record) {
                choiceByClass.put(record.type(), i);
            }
        }
    }

    static UnionShape orNull(Shape shape) {
        return shape instanceof UnionShape family
                ? new UnionShape(true, true, family.choices)
                : new UnionShape(true, false, List.of(shape));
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
        Integer choice = choiceByClass.isEmpty() ? Integer.valueOf(0) : choiceByClass.get(type);
        if (choice == null) {
            throw new IllegalArgumentException(type + " is not in this union");
        }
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

    @Override
    public JsonNode toJson(@Nullable Object value) {
        if (value == null) {
            return JsonNodeFactory.instance.nullNode();
        }
        Shape choice = choices.get(choiceByClass.getOrDefault(value.getClass(), 0));
        JsonNode json = choice.toJson(value);
        return tagged
                ? JsonNodeFactory.instance
                        .objectNode()
                        .put(TAG, choice.schema().getName())
                        .setAll((ObjectNode) json)
                : json;
    }

    @Override
    public @Nullable Object fromJson(JsonNode json, JsonPlace place) {
        if (nullable && json.isNull()) {
            return null;
        }
        if (!tagged) {
            return choices.get(0).fromJson(json, place);
        }
        if (!(json instanceof ObjectNode object)) {
            throw place.expected("an object", json);
        }
        List<String> names =
                choices.stream().map(choice -> choice.schema().getName()).toList();
        if (!object.has(TAG)) {
            throw place.member(TAG).fault("is missing").advising(JsonPlace.adviceFor("", names));
        }
        String name = JsonScalars.text(object.get(TAG), place.member(TAG));
        if (!names.contains(name)) {
            throw place.member(TAG).unknown(name, names);
        }
        ObjectNode members = object.objectNode().setAll(object);
        return choices.get(names.indexOf(name)).fromJson(members.without(TAG), place);
    }
}
