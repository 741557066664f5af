package org.millrace.commands.admission.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.commands.admission.AdmissionRig.pairs;

import java.time.Instant;
import java.util.List;
import java.util.SortedMap;
import org.junit.jupiter.api.Test;
import org.millrace.commands.admission.AdmissionRig;
import org.millrace.commands.admission.ShardRig;
import org.millrace.model.access.Identity;
import org.millrace.model.error.PbsError;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.Screening;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobSpec;

class RightsTest {
    private static final Identity ROOT = new Identity("root", "head", List.of("root"));
    private static final Identity ALICE = new Identity("alice", "head", List.of("staff"));

    private final AdmissionRig rig = AdmissionRig.startedBy(ROOT);

    RightsTest() {
        rig.qmgr("create resource tier", "type=string", "flag=r");
        rig.qmgr("create resource fast", "type=boolean", "flag=hr");
    }

    private JobSpec submit(Screening screening, SortedMap<String, String> attributes, String... resources) {
        Origin origin = new Origin(
                        ALICE, screening + " " + attributes + List.of(resources), Instant.parse("2100-01-01T00:00:00Z"))
                .screened(screening);
        Command submit = new AdmissionCommand.Submit(attributes, List.of(pairs(resources)), "/tmp", "alice/script");
        return ShardRig.only(JobCommand.Create.class, rig.handle(origin, true, submit))
                .spec();
    }

    private static Screening hooksSet(String... overWhatWasGiven) {
        return new Screening(pairs(overWhatWasGiven), List.of(), null);
    }

    @Test
    void whatAHookAddsHasAManagersRights() {
        JobSpec spec = submit(
                hooksSet("Hold_Types=u", "comment=", "Resource_List.tier=", "Resource_List.select=1:ncpus=2"),
                pairs("Hold_Types=us", "comment=checked"),
                "tier=gold",
                "select=1:ncpus=2:fast=true");

        assertThat(spec.attributes()).containsEntry("Hold_Types", "us").containsEntry("comment", "checked");
        assertThat(spec.requests().get(0).resources()).containsEntry("tier", "gold");
    }

    @Test
    void whatTheUserGaveIsStillJudgedAsTheUsers() {
        ShardRig.refused(PbsError.READ_ONLY, () -> submit(hooksSet("Priority="), pairs("Priority=1"), "tier=gold"));
        ShardRig.refused(
                PbsError.READ_ONLY,
                () -> submit(hooksSet("Resource_List.select=fast=true"), pairs(), "select=fast=true:mem=1gb"));
        ShardRig.refused(PbsError.UNAUTHORIZED, () -> submit(hooksSet("Hold_Types=o"), pairs("Hold_Types=uo")));
    }

    @Test
    void aRejectionIsGivenAsTheOwnersAnswer() {
        Screening rejected = Screening.refusing(PbsError.HOOK_ERROR.saying("not today"));

        assertThat(ShardRig.refused(PbsError.HOOK_ERROR, () -> submit(rejected, pairs())))
                .hasMessage("not today");
    }
}
