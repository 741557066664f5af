package org.millrace.tools.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** Reads the event stream as a browser does: an event counts once it is whole, and the last id is sent to resume. */
final class Subscriber {
    final List<JsonNode> events = new ArrayList<>();

    private final Api api;
    private final String query;
    private String lastId = "";

    Subscriber(Api api, String query) {
        this.api = api;
        this.query = query;
    }

    /** Connects, and cuts the stream after this many events, unless it ends first. */
    Subscriber read(int most) throws IOException {
        return readUntil(() -> false, most, () -> {});
    }

    /** @param onceOpen runs after the server has begun to answer */
    Subscriber readUntil(BooleanSupplier isEnough, int most, Runnable onceOpen) throws IOException {
        HttpResponse<InputStream> response =
                lastId.isEmpty() ? api.open("events?" + query) : api.open("events?" + query, "Last-Event-ID", lastId);
        assertThat(response.statusCode()).isEqualTo(200);
        int before = events.size();
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(response.body(), UTF_8))) {
            onceOpen.run();
            Map<String, String> fields = new HashMap<>();
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (line.isEmpty()) {
                    dispatch(fields);
                } else if (!line.startsWith(":")) {
                    fields.put(line.split(": ", 2)[0], line.split(": ", 2)[1]);
                }
                if (events.size() - before == most || isEnough.getAsBoolean()) {
                    break;
                }
            }
        }
        return this;
    }

    private void dispatch(Map<String, String> fields) {
        lastId = fields.getOrDefault("id", lastId);
        if (fields.containsKey("data") && !fields.containsKey("event")) {
            events.add(Api.parse(fields.get("data")));
        }
        fields.clear();
    }

    List<String> typesOf(String job) {
        return events.stream()
                .filter(event -> event.path("job").asText().equals(job))
                .map(event -> event.path("type").asText())
                .toList();
    }
}
