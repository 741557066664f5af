package org.millrace.model.alternative;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.millrace.model.error.Marks;
import org.millrace.model.error.PbsException;
import org.millrace.model.request.Quoting;
import org.millrace.model.request.ResourceValues;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;

/** Reads {@code jsonselect}: groups of resources as JSON, in an array or as the members of an object. */
public final class JsonSelect {
    public static final String NAME = "jsonselect";

    private static final String EXAMPLE = "write it like jsonselect="
            + "[{\"select\":[{\"count\":2,\"ncpus\":1}],\"walltime\":\"1:00:00\"},{\"select\":\"1:ncpus=4\"}]";
    private static final String COUNT = "count";
    private static final String SELECT = "select";
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build();

    private final String text;
    private final JsonParser json;
    private final ResourceCatalog catalog;
    private final Consumer<SortedMap<String, String>> groups;
    private boolean any;

    private JsonSelect(
            String text, JsonParser json, ResourceCatalog catalog, Consumer<SortedMap<String, String>> groups) {
        this.text = text;
        this.json = json;
        this.catalog = catalog;
        this.groups = groups;
    }

    /** Hands over each group as soon as it is read, so that the caller can stop at its limit. */
    static void read(String text, ResourceCatalog catalog, Consumer<SortedMap<String, String>> groups) {
        try (JsonParser json = JSON.createParser(text)) {
            new JsonSelect(text, json, catalog, groups).readAll();
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    static PbsException refusal(String fault) {
        return ResourceValues.illegal(NAME, fault + "\n" + EXAMPLE);
    }

    private void readAll() throws IOException {
        if (text.startsWith("@")) {
            throw refusal("only qsub, qalter and pbs_rsub read a file; give the JSON itself");
        }
        try {
            if (json.nextToken() == JsonToken.START_OBJECT) {
                while (json.nextToken() == JsonToken.FIELD_NAME) {
                    json.nextToken();
                    readGroup();
                }
            } else {
                require(json.hasToken(JsonToken.START_ARRAY), "expected an array of groups here");
                readFlattened();
            }
            require(any, "it lists no group");
            require(json.nextToken() == null, "nothing may follow the groups");
        } catch (JsonProcessingException malformed) {
            // Jackson goes on to name its own settings, and a place that the mark already shows.
            String what = malformed
                    .getOriginalMessage()
                    .replaceFirst("(?s)(\\s*\\(start marker|\\s*\\(\\d+, from `|: enable `).*", "");
            throw faultAt(Objects.requireNonNullElse(malformed.getLocation(), json.currentLocation()), what);
        }
    }

    private void readFlattened() throws IOException {
        for (int depth = 1; depth > 0; ) {
            JsonToken next = json.nextToken();
            if (next == JsonToken.START_ARRAY) {
                depth++;
            } else if (next == JsonToken.END_ARRAY) {
                depth--;
            } else {
                readGroup();
            }
        }
    }

    private void readGroup() throws IOException {
        require(json.hasToken(JsonToken.START_OBJECT), "expected a group here, which is an object of resources");
        Map<String, String> values = new LinkedHashMap<>();
        List<String> chunks = new ArrayList<>();
        while (json.nextToken() == JsonToken.FIELD_NAME) {
            String name = json.currentName();
            JsonToken start = json.nextToken();
            if (start == JsonToken.START_OBJECT) {
                chunks.add(readChunk());
            } else if (start == JsonToken.START_ARRAY && name.equals(SELECT)) {
                while (json.nextToken() != JsonToken.END_ARRAY) {
                    chunks.add(readChunk());
                }
                require(!chunks.isEmpty(), "select has no chunk");
            } else {
                values.put(name, readValue());
            }
        }
        require(!values.isEmpty() || !chunks.isEmpty(), "this group is empty");
        any = true;
        groups.accept(withChunks(values, chunks));
    }

    private SortedMap<String, String> withChunks(Map<String, String> values, List<String> chunks) {
        boolean described = !chunks.isEmpty() || ResourceLists.describesChunks(values);
        require(chunks.isEmpty() || !values.containsKey(SELECT), "this group has both select and chunks");
        require(!described || !values.containsKey(COUNT), "in this group count belongs inside a chunk");
        SortedMap<String, String> group = new TreeMap<>(values);
        Map<String, String> own = new LinkedHashMap<>(values);
        own.keySet()
                .removeIf(name -> !name.equals(COUNT)
                        && catalog.find(name).filter(ResourceDef::isHostLevel).isEmpty());
        if (!chunks.isEmpty()) {
            group.put(SELECT, String.join("+", chunks));
        } else if (!described && !own.isEmpty()) {
            group.keySet().removeAll(own.keySet());
            group.put(SELECT, written(own));
        }
        return group;
    }

    private String readChunk() throws IOException {
        require(json.hasToken(JsonToken.START_OBJECT), "expected a chunk here, which is an object of resources");
        Map<String, String> values = new LinkedHashMap<>();
        while (json.nextToken() == JsonToken.FIELD_NAME) {
            String name = json.currentName();
            require(name.matches("[A-Za-z][\\w.-]*"), "this is no resource's name; to compare, give select as text");
            json.nextToken();
            values.put(name, readValue());
        }
        require(!values.isEmpty(), "this chunk is empty");
        return written(values);
    }

    private String written(Map<String, String> chunk) {
        StringBuilder written = new StringBuilder(chunk.getOrDefault(COUNT, "1"));
        require(written.toString().matches("\\d+"), "the count of this chunk is not a whole number");
        chunk.forEach((name, value) -> {
            if (!name.equals(COUNT)) {
                written.append(':').append(name).append('=').append(Quoting.quoteInChunk(name, value));
            }
        });
        return written.toString();
    }

    private String readValue() throws IOException {
        if (!json.hasToken(JsonToken.START_ARRAY)) {
            return scalar();
        }
        StringJoiner items = new StringJoiner(",");
        while (json.nextToken() != JsonToken.END_ARRAY) {
            items.add(scalar());
        }
        return items.toString();
    }

    private String scalar() throws IOException {
        require(
                json.currentToken().isScalarValue() && !json.hasToken(JsonToken.VALUE_NULL),
                "expected text, a number, true or false here");
        return json.getText();
    }

    private void require(boolean holds, String otherwise) {
        if (!holds) {
            throw faultAt(json.currentTokenLocation(), otherwise);
        }
    }

    private PbsException faultAt(JsonLocation place, String what) {
        int offset = (int) Math.max(0, Math.min(text.length(), place.getCharOffset()));
        return refusal(
                Marks.under(text, offset, place.getLineNr() > 1 ? "line " + place.getLineNr() + ": " + what : what));
    }
}
