package org.millrace.server.payload;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.millrace.commands.job.JobOwner;
import org.millrace.model.access.Identity;
import org.millrace.model.error.PbsError;
import org.millrace.owner.Outcome;
import org.millrace.owner.Shard;
import org.millrace.owner.table.MemoryStore;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.CommonEvent.Answered;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.ShardId;

class PayloadsTest {
    @Test
    void aScriptIsNeedlessOnceItsJobIsRefused() {
        assertThat(Payloads.isNeedlessAfter(Answer.refusing(PbsError.BAD_VALUE.exception())))
                .isTrue();
        assertThat(Payloads.isNeedlessAfter(Answer.of("7.head"))).isFalse();
    }

    @Test
    void aScriptIsKeptWhileItsJobMayBeADeadLetter() {
        Origin origin = new Origin(new Identity("ada", "head", List.of("staff")), "1", Instant.EPOCH);
        Outcome unread = new Shard<>(new JobOwner(), ShardId.jobs(0), Layout.DEFAULT, new MemoryStore())
                .unreadable(origin, Instant.EPOCH, "an unknown schema");

        assertThat(List.of(
                        ((Answered) unread.events().get(0).event()).answer(),
                        Answer.refusing(PbsError.INTERNAL.exception()),
                        Answer.refusing(PbsError.TOO_LARGE.exception())))
                .noneMatch(Payloads::isNeedlessAfter);
    }
}
