package org.millrace.server.registry;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.millrace.schemas.envelope.CommonEvent;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.registry.MemoryRegistry;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.StartFailure;

class RegistryCheckTest {
    private final MemoryRegistry own = new MemoryRegistry();
    private final byte[] event = new Wire(own)
            .events(ShardId.ADMISSION)
            .encode(new EventRecord(1, Instant.EPOCH, null, new CommonEvent.Configured(List.of(), List.of())));

    @Test
    void theClustersOwnRegistryPasses() {
        assertThatCode(() -> RegistryCheck.requireReadable(event, own, "ours")).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anotherIsRefusedBeItEmptyOrWithOtherIds(boolean isInUse) {
        MemoryRegistry other = new MemoryRegistry();
        if (isInUse) {
            new Wire(other).payloads().register();
        }

        assertThatThrownBy(() -> RegistryCheck.requireReadable(event, other, "theirs"))
                .isInstanceOf(StartFailure.class)
                .hasMessageContainingAll("theirs", "schema-registry");
    }
}
