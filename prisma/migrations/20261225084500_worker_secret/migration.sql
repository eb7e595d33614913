-- AlterTable
ALTER TABLE "Worker" ADD COLUMN     "secretId" TEXT;
