package org.millrace.tools.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.millrace.tools.cluster.TestCluster;

/** One user's client of the REST API. It checks every answer against the server's own {@code openapi.json}. */
final class Api {
    static final ObjectMapper JSON = new ObjectMapper();

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final String root;
    private final String token;
    private final JsonNode document;
    private final Map<JsonNode, Schema> validators = new ConcurrentHashMap<>();

    record Answer(int status, String text) {
        JsonNode json() {
            return parse(text);
        }
    }

    Api(String url, String token) {
        this.root = url + "/api/v1/";
        this.token = token;
        this.document = parse(exchange(
                        HttpRequest.newBuilder(URI.create(root + "openapi.json")), HttpResponse.BodyHandlers.ofString())
                .body());
    }

    static Api of(TestCluster cluster) {
        JsonNode status = cluster.status();
        return new Api(status.get("url").asText(), status.get("token").asText());
    }

    Api withToken(String other) {
        return new Api(root.replace("/api/v1/", ""), other);
    }

    static JsonNode parse(String text) {
        try {
            return JSON.readTree(text);
        } catch (IOException malformed) {
            throw new AssertionError(text, malformed);
        }
    }

    JsonNode get(String path) {
        return succeed("GET", path, "");
    }

    /** In a body, single quotes stand for double ones. */
    JsonNode succeed(String method, String path, String body, String... headers) {
        Answer answer = send(method, path, body, headers);
        assertThat(answer.status()).as("%s %s gave %s", method, path, answer).isBetween(200, 201);
        return answer.json();
    }

    String submit(String body) {
        return succeed("POST", "jobs", body).get("id").asText();
    }

    Answer send(String method, String path, String body, String... headers) {
        HttpRequest.Builder request =
                request(path, headers).method(method, HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')));
        HttpResponse<String> response = exchange(request, HttpResponse.BodyHandlers.ofString());
        Answer answer = new Answer(response.statusCode(), response.body());
        String mediaType =
                response.headers().firstValue("Content-Type").orElse("").split(";")[0];
        if (answer.status() >= 400) {
            assertThat(mediaType).as("%s", answer).isEqualTo("application/problem+json");
            check(answer.json(), "Problem");
        } else {
            JsonNode schema = operationAt(path.split("\\?")[0])
                    .path(method.toLowerCase(Locale.ROOT))
                    .path("responses")
                    .path(Integer.toString(answer.status()))
                    .path("content")
                    .path(mediaType)
                    .path("schema");
            check(
                    mediaType.endsWith("json")
                            ? answer.json()
                            : JSON.getNodeFactory().textNode(answer.text()),
                    schema);
        }
        return answer;
    }

    /** The caller closes the body. */
    HttpResponse<InputStream> open(String path, String... headers) {
        return exchange(request(path, headers), HttpResponse.BodyHandlers.ofInputStream());
    }

    void check(JsonNode value, String schemaName) {
        check(value, document.path("components").path("schemas").path(schemaName));
    }

    private void check(JsonNode value, JsonNode schema) {
        assertThat(schema.isObject()).as("openapi.json describes %s", value).isTrue();
        Schema validator = validators.computeIfAbsent(schema, part -> {
            ObjectNode whole = part.deepCopy();
            whole.set("$defs", document.path("components").path("schemas"));
            return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                    .getSchema(whole.toString().replace("#/components/schemas/", "#/$defs/"));
        });
        assertThat(validator.validate(value)).as("%s", value).isEmpty();
    }

    private JsonNode operationAt(String path) {
        return document.path("paths")
                .propertyStream()
                .filter(route -> ("/" + path).matches(route.getKey().replace("{id}", "[^/]+")))
                .findFirst()
                .orElseThrow()
                .getValue();
    }

    private HttpRequest.Builder request(String path, String... headers) {
        String escaped =
                path.replace("[", "%5B").replace("]", "%5D").replace(">", "%3E").replace("<", "%3C");
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(root + escaped))
                .timeout(Duration.ofMinutes(3))
                .header("Authorization", "Bearer " + token);
        return headers.length == 0 ? request : request.headers(headers);
    }

    private static <T> HttpResponse<T> exchange(HttpRequest.Builder request, HttpResponse.BodyHandler<T> body) {
        try {
            return HTTP.send(request.build(), body);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        } catch (InterruptedException interrupted) {
            throw new AssertionError(interrupted);
        }
    }
}
