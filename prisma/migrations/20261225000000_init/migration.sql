-- CreateEnum
CREATE TYPE "Role" AS ENUM ('admin', 'member');

-- CreateEnum
CREATE TYPE "SignUp" AS ENUM ('open', 'invitation', 'closed');

-- CreateEnum
CREATE TYPE "LinkPurpose" AS ENUM ('setup', 'invitation', 'reset');

-- CreateEnum
CREATE TYPE "Provenance" AS ENUM ('executed', 'rescored', 'imported', 'published');

-- CreateEnum
CREATE TYPE "RunStatus" AS ENUM ('queued', 'running', 'done', 'cancelled');

-- CreateEnum
CREATE TYPE "Visibility" AS ENUM ('public', 'private');

-- CreateEnum
CREATE TYPE "TrialState" AS ENUM ('waiting', 'queued', 'running', 'scoring', 'done', 'cancelled');

-- CreateEnum
CREATE TYPE "Verdict" AS ENUM ('PASS', 'FAIL', 'ERROR');

-- CreateTable
CREATE TABLE "User" (
    "id" UUID NOT NULL,
    "email" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "passwordHash" TEXT,
    "githubId" TEXT,
    "role" "Role" NOT NULL DEFAULT 'member',
    "trusted" BOOLEAN NOT NULL DEFAULT false,
    "suspended" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "User_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Login" (
    "id" UUID NOT NULL,
    "userId" UUID NOT NULL,
    "expiresAt" TIMESTAMPTZ NOT NULL,

    CONSTRAINT "Login_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ApiToken" (
    "id" UUID NOT NULL,
    "userId" UUID,
    "name" TEXT NOT NULL,
    "digest" TEXT NOT NULL,
    "ending" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "lastUsedAt" TIMESTAMPTZ,
    "expiresAt" TIMESTAMPTZ,

    CONSTRAINT "ApiToken_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "OneTimeLink" (
    "id" UUID NOT NULL,
    "digest" TEXT NOT NULL,
    "purpose" "LinkPurpose" NOT NULL,
    "userId" UUID,
    "note" TEXT NOT NULL DEFAULT '',
    "expiresAt" TIMESTAMPTZ NOT NULL,

    CONSTRAINT "OneTimeLink_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Policy" (
    "id" INTEGER NOT NULL DEFAULT 1,
    "signUp" "SignUp" NOT NULL,
    "trustMembers" BOOLEAN NOT NULL,
    "membersNeedDocker" BOOLEAN NOT NULL,
    "runsPerDay" INTEGER NOT NULL,
    "trialsPerDay" INTEGER NOT NULL,

    CONSTRAINT "Policy_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Counter" (
    "key" TEXT NOT NULL,
    "used" INTEGER NOT NULL,
    "resetsAt" TIMESTAMPTZ NOT NULL,

    CONSTRAINT "Counter_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "AuditEvent" (
    "id" SERIAL NOT NULL,
    "actor" TEXT NOT NULL,
    "action" TEXT NOT NULL,
    "href" TEXT,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "AuditEvent_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Entry" (
    "id" UUID NOT NULL,
    "suiteId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "model" TEXT,
    "provider" TEXT,
    "endpoint" TEXT,
    "agent" TEXT NOT NULL,
    "agentVersion" TEXT,
    "variant" TEXT,
    "provenance" "Provenance" NOT NULL,
    "baseline" BOOLEAN NOT NULL DEFAULT false,
    "openWeights" BOOLEAN,
    "ownerId" UUID,
    "hiddenReason" TEXT,
    "details" JSONB NOT NULL DEFAULT '{}',
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Entry_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "CaseResult" (
    "entryId" UUID NOT NULL,
    "caseId" INTEGER NOT NULL,
    "mode" TEXT NOT NULL,
    "ranked" BOOLEAN NOT NULL,
    "trials" INTEGER NOT NULL,
    "passed" INTEGER NOT NULL,
    "cleanPassed" INTEGER,
    "errors" INTEGER NOT NULL DEFAULT 0,
    "costUsd" DOUBLE PRECISION,
    "firstPassed" BOOLEAN,
    "firstTrialId" UUID,
    "measures" JSONB NOT NULL DEFAULT '{}',

    CONSTRAINT "CaseResult_pkey" PRIMARY KEY ("entryId","caseId","mode","ranked")
);

-- CreateTable
CREATE TABLE "PublishedResult" (
    "id" SERIAL NOT NULL,
    "entryId" UUID NOT NULL,
    "mode" TEXT NOT NULL,
    "facets" JSONB NOT NULL,
    "total" INTEGER,
    "passed" INTEGER,
    "costUsd" DOUBLE PRECISION,
    "measures" JSONB NOT NULL DEFAULT '{}',

    CONSTRAINT "PublishedResult_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Submission" (
    "id" UUID NOT NULL,
    "idempotencyKey" TEXT,
    "totalCostUsd" DOUBLE PRECISION,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Submission_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Run" (
    "id" UUID NOT NULL,
    "submissionId" UUID NOT NULL,
    "suiteId" TEXT NOT NULL,
    "entryId" UUID NOT NULL,
    "ownerId" UUID,
    "name" TEXT NOT NULL,
    "config" JSONB NOT NULL,
    "encryptedKey" TEXT,
    "hadKey" BOOLEAN NOT NULL DEFAULT false,
    "status" "RunStatus" NOT NULL DEFAULT 'queued',
    "visibility" "Visibility" NOT NULL DEFAULT 'public',
    "approvedAt" TIMESTAMPTZ,
    "background" BOOLEAN NOT NULL DEFAULT false,
    "needsDocker" BOOLEAN NOT NULL DEFAULT false,
    "privateEndpoint" BOOLEAN NOT NULL DEFAULT false,
    "network" BOOLEAN NOT NULL DEFAULT false,
    "unrankableReasons" TEXT[],
    "unrankedReasons" TEXT[],
    "stopReason" TEXT,
    "origin" JSONB,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "startedAt" TIMESTAMPTZ,
    "releasedAt" TIMESTAMPTZ,
    "finishedAt" TIMESTAMPTZ,

    CONSTRAINT "Run_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Trial" (
    "id" UUID NOT NULL,
    "runId" UUID NOT NULL,
    "caseId" INTEGER NOT NULL,
    "mode" TEXT NOT NULL,
    "repeat" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "state" "TrialState" NOT NULL DEFAULT 'waiting',
    "ticket" INTEGER NOT NULL DEFAULT 0,
    "lease" INTEGER NOT NULL DEFAULT 0,
    "attempt" INTEGER NOT NULL DEFAULT 0,
    "hasPatch" BOOLEAN NOT NULL DEFAULT false,
    "allowanceUsd" DOUBLE PRECISION,
    "verdict" "Verdict",
    "reason" TEXT,
    "exit" TEXT,
    "steps" INTEGER NOT NULL DEFAULT 0,
    "costUsd" DOUBLE PRECISION DEFAULT 0,
    "inputTokens" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "cachedTokens" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "outputTokens" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "scoringId" INTEGER,
    "startedAt" TIMESTAMPTZ,
    "finishedAt" TIMESTAMPTZ,

    CONSTRAINT "Trial_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Attempt" (
    "id" UUID NOT NULL,
    "trialId" UUID NOT NULL,
    "number" INTEGER NOT NULL,
    "workerId" TEXT,
    "sandbox" TEXT,
    "taskDigest" TEXT,
    "task" TEXT,
    "exit" TEXT,
    "exitDetail" TEXT,
    "reply" TEXT,
    "costUsd" DOUBLE PRECISION DEFAULT 0,
    "inputTokens" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "cachedTokens" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "outputTokens" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "startedAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "finishedAt" TIMESTAMPTZ,

    CONSTRAINT "Attempt_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Patch" (
    "attemptId" UUID NOT NULL,
    "bytes" BYTEA NOT NULL,
    "skipped" JSONB NOT NULL DEFAULT '[]',
    "outside" JSONB NOT NULL DEFAULT '[]',

    CONSTRAINT "Patch_pkey" PRIMARY KEY ("attemptId")
);

-- CreateTable
CREATE TABLE "Scoring" (
    "id" SERIAL NOT NULL,
    "attemptId" UUID NOT NULL,
    "verdict" "Verdict" NOT NULL,
    "reason" TEXT NOT NULL,
    "oracleDigest" TEXT,
    "flags" JSONB NOT NULL DEFAULT '{}',
    "measures" JSONB NOT NULL DEFAULT '{}',
    "detail" JSONB NOT NULL DEFAULT '{}',
    "clean" BOOLEAN,
    "durationMs" INTEGER,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Scoring_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Finding" (
    "id" SERIAL NOT NULL,
    "scoringId" INTEGER NOT NULL,
    "metric" TEXT NOT NULL,
    "message" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "ruleSet" TEXT,
    "path" TEXT,
    "side" TEXT,
    "startLine" INTEGER,
    "endLine" INTEGER,
    "step" INTEGER,

    CONSTRAINT "Finding_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ScoringLog" (
    "scoringId" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "kind" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "exitCode" INTEGER,
    "decidingLine" TEXT,

    CONSTRAINT "ScoringLog_pkey" PRIMARY KEY ("scoringId","position")
);

-- CreateTable
CREATE TABLE "Worker" (
    "id" TEXT NOT NULL,
    "host" TEXT NOT NULL,
    "sandbox" TEXT,
    "problem" TEXT,
    "slots" INTEGER NOT NULL,
    "isolated" BOOLEAN NOT NULL,
    "agents" JSONB NOT NULL,
    "preparing" JSONB NOT NULL DEFAULT '[]',
    "startedAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "seenAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Worker_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Suite" (
    "id" TEXT NOT NULL,
    "benchmark" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "description" TEXT NOT NULL DEFAULT '',
    "starter" BOOLEAN NOT NULL DEFAULT false,
    "network" BOOLEAN NOT NULL DEFAULT false,
    "oracleOutputPublic" BOOLEAN NOT NULL DEFAULT true,
    "packDigest" TEXT,
    "published" JSONB,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Suite_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Case" (
    "id" SERIAL NOT NULL,
    "suiteId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "facets" JSONB NOT NULL,
    "summary" JSONB NOT NULL,
    "spec" JSONB,
    "taskDigest" TEXT,
    "oracleDigest" TEXT,
    "standard" BOOLEAN NOT NULL DEFAULT true,

    CONSTRAINT "Case_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "OracleCheck" (
    "id" SERIAL NOT NULL,
    "caseId" INTEGER NOT NULL,
    "taskDigest" TEXT NOT NULL,
    "oracleDigest" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "detail" JSONB NOT NULL,
    "unfixedLog" TEXT,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "OracleCheck_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "BlobChunk" (
    "digest" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "bytes" BYTEA NOT NULL,

    CONSTRAINT "BlobChunk_pkey" PRIMARY KEY ("digest","position")
);

-- CreateTable
CREATE TABLE "Trajectory" (
    "id" UUID NOT NULL,
    "attemptId" UUID,
    "format" TEXT,
    "opening" JSONB NOT NULL DEFAULT '[]',
    "transcript" TEXT,
    "name" TEXT,
    "summary" JSONB,
    "ownerId" UUID,
    "visibility" "Visibility" NOT NULL DEFAULT 'private',
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Trajectory_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Step" (
    "trajectoryId" UUID NOT NULL,
    "number" INTEGER NOT NULL,
    "outline" JSONB NOT NULL,
    "data" JSONB NOT NULL,

    CONSTRAINT "Step_pkey" PRIMARY KEY ("trajectoryId","number")
);

-- CreateIndex
CREATE UNIQUE INDEX "User_email_key" ON "User"("email");

-- CreateIndex
CREATE UNIQUE INDEX "User_githubId_key" ON "User"("githubId");

-- CreateIndex
CREATE INDEX "Login_userId_idx" ON "Login"("userId");

-- CreateIndex
CREATE UNIQUE INDEX "ApiToken_digest_key" ON "ApiToken"("digest");

-- CreateIndex
CREATE INDEX "ApiToken_userId_idx" ON "ApiToken"("userId");

-- CreateIndex
CREATE UNIQUE INDEX "OneTimeLink_digest_key" ON "OneTimeLink"("digest");

-- CreateIndex
CREATE INDEX "Counter_resetsAt_idx" ON "Counter"("resetsAt");

-- CreateIndex
CREATE UNIQUE INDEX "Entry_suiteId_key_key" ON "Entry"("suiteId", "key");

-- CreateIndex
CREATE INDEX "CaseResult_caseId_idx" ON "CaseResult"("caseId");

-- CreateIndex
CREATE INDEX "PublishedResult_entryId_idx" ON "PublishedResult"("entryId");

-- CreateIndex
CREATE UNIQUE INDEX "Submission_idempotencyKey_key" ON "Submission"("idempotencyKey");

-- CreateIndex
CREATE INDEX "Run_createdAt_idx" ON "Run"("createdAt");

-- CreateIndex
CREATE INDEX "Run_status_idx" ON "Run"("status");

-- CreateIndex
CREATE INDEX "Run_entryId_idx" ON "Run"("entryId");

-- CreateIndex
CREATE INDEX "Run_ownerId_idx" ON "Run"("ownerId");

-- CreateIndex
CREATE INDEX "Run_submissionId_idx" ON "Run"("submissionId");

-- CreateIndex
CREATE UNIQUE INDEX "Trial_scoringId_key" ON "Trial"("scoringId");

-- CreateIndex
CREATE INDEX "Trial_runId_state_position_idx" ON "Trial"("runId", "state", "position");

-- CreateIndex
CREATE INDEX "Trial_state_idx" ON "Trial"("state");

-- CreateIndex
CREATE INDEX "Trial_caseId_idx" ON "Trial"("caseId");

-- CreateIndex
CREATE UNIQUE INDEX "Trial_runId_position_key" ON "Trial"("runId", "position");

-- CreateIndex
CREATE UNIQUE INDEX "Attempt_trialId_number_key" ON "Attempt"("trialId", "number");

-- CreateIndex
CREATE INDEX "Scoring_attemptId_idx" ON "Scoring"("attemptId");

-- CreateIndex
CREATE INDEX "Finding_scoringId_idx" ON "Finding"("scoringId");

-- CreateIndex
CREATE INDEX "Case_suiteId_position_idx" ON "Case"("suiteId", "position");

-- CreateIndex
CREATE UNIQUE INDEX "Case_suiteId_name_key" ON "Case"("suiteId", "name");

-- CreateIndex
CREATE INDEX "OracleCheck_caseId_id_idx" ON "OracleCheck"("caseId", "id");

-- CreateIndex
CREATE UNIQUE INDEX "Trajectory_attemptId_key" ON "Trajectory"("attemptId");

-- AddForeignKey
ALTER TABLE "Login" ADD CONSTRAINT "Login_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ApiToken" ADD CONSTRAINT "ApiToken_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "OneTimeLink" ADD CONSTRAINT "OneTimeLink_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Entry" ADD CONSTRAINT "Entry_suiteId_fkey" FOREIGN KEY ("suiteId") REFERENCES "Suite"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Entry" ADD CONSTRAINT "Entry_ownerId_fkey" FOREIGN KEY ("ownerId") REFERENCES "User"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "CaseResult" ADD CONSTRAINT "CaseResult_entryId_fkey" FOREIGN KEY ("entryId") REFERENCES "Entry"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "CaseResult" ADD CONSTRAINT "CaseResult_caseId_fkey" FOREIGN KEY ("caseId") REFERENCES "Case"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "PublishedResult" ADD CONSTRAINT "PublishedResult_entryId_fkey" FOREIGN KEY ("entryId") REFERENCES "Entry"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_submissionId_fkey" FOREIGN KEY ("submissionId") REFERENCES "Submission"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_suiteId_fkey" FOREIGN KEY ("suiteId") REFERENCES "Suite"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_entryId_fkey" FOREIGN KEY ("entryId") REFERENCES "Entry"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_ownerId_fkey" FOREIGN KEY ("ownerId") REFERENCES "User"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Trial" ADD CONSTRAINT "Trial_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Trial" ADD CONSTRAINT "Trial_caseId_fkey" FOREIGN KEY ("caseId") REFERENCES "Case"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Trial" ADD CONSTRAINT "Trial_scoringId_fkey" FOREIGN KEY ("scoringId") REFERENCES "Scoring"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Attempt" ADD CONSTRAINT "Attempt_trialId_fkey" FOREIGN KEY ("trialId") REFERENCES "Trial"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Patch" ADD CONSTRAINT "Patch_attemptId_fkey" FOREIGN KEY ("attemptId") REFERENCES "Attempt"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Scoring" ADD CONSTRAINT "Scoring_attemptId_fkey" FOREIGN KEY ("attemptId") REFERENCES "Attempt"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Finding" ADD CONSTRAINT "Finding_scoringId_fkey" FOREIGN KEY ("scoringId") REFERENCES "Scoring"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ScoringLog" ADD CONSTRAINT "ScoringLog_scoringId_fkey" FOREIGN KEY ("scoringId") REFERENCES "Scoring"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Case" ADD CONSTRAINT "Case_suiteId_fkey" FOREIGN KEY ("suiteId") REFERENCES "Suite"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "OracleCheck" ADD CONSTRAINT "OracleCheck_caseId_fkey" FOREIGN KEY ("caseId") REFERENCES "Case"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Trajectory" ADD CONSTRAINT "Trajectory_attemptId_fkey" FOREIGN KEY ("attemptId") REFERENCES "Attempt"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Trajectory" ADD CONSTRAINT "Trajectory_ownerId_fkey" FOREIGN KEY ("ownerId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Step" ADD CONSTRAINT "Step_trajectoryId_fkey" FOREIGN KEY ("trajectoryId") REFERENCES "Trajectory"("id") ON DELETE CASCADE ON UPDATE CASCADE;
