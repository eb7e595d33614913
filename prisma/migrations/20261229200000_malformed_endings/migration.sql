-- These lack the class "malformed", and are worked out again when they are next needed.
DELETE FROM "Diagnosis" d USING "Scoring" s JOIN "Attempt" a ON a.id = s."attemptId"
WHERE s.id = d."scoringId" AND a.exit = 'format_errors';
