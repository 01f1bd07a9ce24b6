export function RecentPage() {
  return null;
}
